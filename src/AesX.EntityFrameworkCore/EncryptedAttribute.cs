using System.ComponentModel.DataAnnotations.Schema;
using AesX.EntityFrameworkCore.Model;

namespace AesX.EntityFrameworkCore;

/// <summary>
/// Stores the property encrypted, as <c>IsEncrypted</c> does. A call of that method overrides this attribute.
/// </summary>
/// <remarks>
/// It is a <see cref="DatabaseGeneratedAttribute"/> so that EF Core always reads it. A model that is built without
/// <c>UseColumnEncryption</c> then fails, where it would ignore any other attribute and store plaintext.
/// </remarks>
[AttributeUsage(AttributeTargets.Property)]
public sealed class EncryptedAttribute : DatabaseGeneratedAttribute
{
    /// <summary>Marks the property.</summary>
    /// <exception cref="InvalidOperationException">
    /// A model is being built whose options lack <c>UseColumnEncryption</c>.
    /// </exception>
    public EncryptedAttribute()
        : base(DatabaseGeneratedOption.None) => AttributeConvention.RequireEncryptionIfBuildingModel();

    /// <summary>
    /// Allows <c>==</c>, <c>!=</c> and <c>Contains</c> on a list. The database then sees which rows have equal values.
    /// </summary>
    public bool Searchable { get; set; }

    /// <summary>What the values are bound to. It is <c>table.column</c> unless given.</summary>
    public string? Label { get; set; }

    /// <summary>While a plain column is being migrated, its property.</summary>
    public string? CopyOf { get; set; }

    /// <summary>Another label under which values are still read and found.</summary>
    public string? FormerLabel { get; set; }

    /// <summary>Another type as which values are still read and found, or a value converter to that type.</summary>
    public Type? FormerType { get; set; }
}
